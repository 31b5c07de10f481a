"""The commands that edit on the canvas: copying, arranging, the room, ports and colours."""
