"""The frame around the features' pages: the menus, the tab bar and the sidebar."""
