from lego_core.ui.learn.frame import show_page

show_page()
