window (open | new): app.window_open()
window close: app.window_close()
snap {user.side}: user.snap_window(side)
snap light: user.toggle_theme()
