"""What the features' tabs share: the window, the open project, background tasks, widgets and plots."""
