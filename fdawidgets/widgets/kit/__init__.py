"""The parts that all widgets share: theme, charts, controls and the frame around them."""
