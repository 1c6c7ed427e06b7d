"""Charts as Vega-Lite specifications, for pictures and the HTML report alike.

Users' text only ever appears as data or as a title, never in a field name or an expression.
"""
