"""Ways in which a stored JSON file reaches us: saved by other programs, or damaged."""

import copy
import json

from hypothesis import strategies as st


def _shouting(value):
    if isinstance(value, dict):
        return {f" {key.upper()}": _shouting(item) for key, item in value.items()}
    return [_shouting(item) for item in value] if isinstance(value, list) else value


def resaved(text):
    """The same document as editors and other tools write it."""
    document = json.loads(text)
    yield text.encode("utf-8-sig")
    yield text.encode("utf-16")
    yield f"\n {text} \n\n".replace("\n", "\r\n").encode()
    yield json.dumps(document, sort_keys=True, indent="\t").encode()
    yield json.dumps(_shouting(document)).encode()


_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-1, 9)
    | st.floats()
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=2)
    ),
    max_leaves=4,
)


@st.composite
def damaged(draw, document):
    """The document with one value, at any depth, removed or replaced by anything."""
    node = document = copy.deepcopy(document)
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and draw(st.booleans())):
            break
        node = node[key]
    if draw(st.booleans()):
        node[key] = draw(_VALUES)
    else:
        del node[key]
    return json.dumps(document).encode()
