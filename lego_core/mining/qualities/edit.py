"""The thesis's edit distance."""

from lego_core.mining.qualities.base import Quality
from lego_core.mining.qualities.networks import network_scorer, network_seconds
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.comparison import Comparison
from lego_core.text.phrases import counted


def distance_step(subgroup: Subgroup) -> str:
    changes = Comparison(subgroup.learner.global_network, subgroup.network).changes
    kinds = ", ".join(counted(len(pairs), name) for name, pairs in changes.items() if pairs)
    return (
        f"**Edit distance {subgroup.distance:.3f}**: the two networks differ on {subgroup.edits} of "
        f"{subgroup.learner.pairs:,} label pairs ({kinds or 'none'})."
    )


EDIT = Quality(
    title="Edit distance",
    help="The share of label pairs on which the networks differ. It favours small subgroups.",
    definition="the share of label pairs on which the subgroup's network and the global one differ in the "
    "skeleton or in the moral graph",
    scorer=network_scorer(lambda learner, _counts, _fits, edits: edits / learner.pairs),
    explain=lambda found: [distance_step(found), f"**Quality {found.quality:.3f}** is that distance itself."],
    seconds=network_seconds,
    details="edits",
    edit_based=True,
)
