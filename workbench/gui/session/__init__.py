"""What the window holds for one open project, without widgets: its document, files, history and workers."""
