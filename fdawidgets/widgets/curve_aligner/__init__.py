"""The CurveAligner: its view, panels and takeaway."""
