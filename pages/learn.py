from lego_core.ui.lessons.frame import show_page

show_page()
