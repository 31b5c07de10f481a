"""The choices of the last export, which the next one starts from."""

import msgspec
from msgspec.structs import replace

from fabricdesigner.documents.options import USUAL, Options
from fabricdesigner.ui import preferences

_KEY = "export options"


def remember_choices(options: Options) -> None:
    """What narrows one export, such as its scope or a test page, is not kept."""
    usual = USUAL.labels
    labels = replace(options.labels, kinds=usual.kinds, skip=usual.skip, test_page=usual.test_page)
    lasting = replace(options, scope=USUAL.scope, sections=USUAL.sections, labels=labels)
    preferences.put(_KEY, msgspec.to_builtins(lasting))


def remembered_choices() -> Options:
    try:
        return msgspec.convert(preferences.get(_KEY, {}), Options)
    except msgspec.ValidationError:
        return USUAL
