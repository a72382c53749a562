"""The list of lessons, and the frame around a step. `lesson` and `step` in the URL say which is open."""

from importlib import import_module
from typing import NamedTuple

import streamlit as st

from lego_core.ui.learn.stage import Stage, Step, fit_to_window
from lego_core.ui.shared import address
from lego_core.ui.shared.text import shown_errors


class Lesson(NamedTuple):
    title: str
    summary: str


# By the name of its module, which is imported when the lesson is opened.
LESSONS = {
    "dependence": Lesson("Labels depend on each other", "A food web, and a link that needs a third label."),
    "distance": Lesson("Edit distance", "How far apart two networks are, and why some reversals are free."),
    "beam": Lesson("Beam search", "What is tried, kept and dropped, and what width buys."),
    "noise": Lesson("Is it real?", "Three ways to find a change that is not there, and what survives."),
    "features": Lesson("From descriptions to features", "Who gains from them, and how a score can lie."),
    "votes": Lesson("Four ways to predict", "One row, vote by vote, and the price of asking fewer models."),
    "ranks": Lesson("Critical differences", "From the scores of the thesis's experiment to its diagram."),
}


def steps_of(name: str) -> tuple[Step, ...]:
    return import_module(f"{__package__}.{name}").STEPS


def _go(name: str | None = None, step: int = 1) -> None:
    """A step of 0 is the lesson's last."""
    if name is None:
        address.remember_local(lesson=None, step=None)
    else:
        address.remember_local(lesson=name, step=step or len(steps_of(name)))


def show_page() -> None:
    scale = fit_to_window()
    name = address.recall_local("lesson")
    if name in LESSONS:
        with st.container(key="lesson", gap="xsmall"):
            _show_lesson(name, scale)
    else:
        _show_contents(unknown=name is not None)


def _show_contents(unknown: bool) -> None:
    st.title("Learn", anchor=False)
    st.caption("Seven short lessons, computed live. Each step fits a projector and has a link of its own.")
    if unknown:
        st.info("There is no lesson by the name in this link. Choose one here.")
    places = [place for _ in range(2) for place in st.columns(4)]
    for number, (place, (name, lesson)) in enumerate(zip(places, LESSONS.items(), strict=False), 1):
        with place.container(border=True, height="stretch", gap="xsmall"):
            st.markdown(f"**{number}\\. {lesson.title}**  \n{lesson.summary}")
            st.space("stretch")
            st.button(f"Open lesson {number}", on_click=_go, args=(name,))
    places[-1].container(border=True, height="stretch").markdown(
        "**In class**  \nGo full screen: the type grows with the window. Page Down and Page Up, or a "
        "presenter's clicker, turn the steps."
    )


def _show_lesson(name: str, scale: float) -> None:
    steps, asked = steps_of(name), address.recall_local("step")
    number = next((n for n in range(1, len(steps) + 1) if str(n) == asked), 1)
    step = steps[number - 1]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(f"{list(LESSONS).index(name) + 1}\\. {LESSONS[name].title}", anchor=False)
        _show_navigation(name, number, len(steps))
    st.caption(f"**{step.title}.** {step.lead}")

    left, right = st.columns([3, 7], gap="medium")
    stage = Stage(left.container(gap="xsmall"), right.container(gap="xsmall"), scale)
    left.info(f"**Ask the class.** {step.question}")
    with stage.screen, shown_errors():
        finding = step.show(stage)
        st.container(key="finding").markdown(finding)


def _show_navigation(name: str, number: int, steps: int) -> None:
    """Previous and Next run on through the lessons, and end at the list."""
    around = [None, *LESSONS, None]
    place = around.index(name)
    previous = (name, number - 1) if number > 1 else (around[place - 1], 0)
    following = (name, number + 1) if number < steps else (around[place + 1], 1)
    st.button("All lessons", on_click=_go, type="tertiary", icon=":material/apps:")
    st.button("Previous", on_click=_go, args=previous, key="previous")
    st.markdown(f"Step {number} of {steps}", width="content")
    st.button("Next", on_click=_go, args=following, key="next", type="primary")
