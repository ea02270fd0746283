"""Limits on input. Each is far above real use, and going beyond one is refused at once."""

SCENARIO_BYTES = 2_000_000
TABLE_BYTES = 10_000_000
TABLE_ROWS = 10_000
"""Each is a test of its own."""
YAML_DEPTH = 50
YAML_NODES = 200_000
"""Counted with aliases expanded, which stops a small file from standing for a huge one."""
FLOW_DEPTH = 20
REPEATS = 1_000

TREE_BYTES = 50_000_000
TREE_NODES = 100_000
TREE_DEPTH = 500
PAGE_ELEMENTS = 30_000
"""Of one frame of a web page that is read through DevTools. A larger or deeper one stays a gap in the tree."""
PAGE_DEPTH = 300
PAGE_FRAMES = 50
STRINGS_BYTES = 200_000_000
IMAGE_BYTES = 50_000_000
IMAGE_PIXELS = 50_000_000
TEMPLATE_SIDE = 4_096
"""Of the picture in an `image` selector, in pixels."""
INSPECTED_CONTROLS = 300
"""`replay inspect` looks for what covers this many controls. Each is compared with every other node."""

REGEX_SECONDS = 0.25
REGEX_REPEATS = 100_000

SCRIPT_MEMORY = 256_000_000
ANSWER_BYTES = 10_000_000
"""Of a server's answer to a request."""
RESULT_VALUES = 10_000
"""How many parts of one result become variables."""
RESULT_DEPTH = 20
