"""Running templates in Jinja's sandbox, with errors that name the template's file and line."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.loaders import split_template_path
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fabricdesigner.basics.errors import FabricError
from fabricdesigner.basics.files import read_text
from fabricdesigner.basics.words import suggestion
from fabricdesigner.documents.configurations.template_files import template_folders
from fabricdesigner.documents.configurations.variables import TemplateValue

_SHIPPED = "shipped"  # a name that starts with this folder skips the user's own templates
_MOST_BYTES = 2**20
_FIELDS = {kind: frozenset(kind.__struct_fields__) for kind in TemplateValue.__subclasses__()}


class _TemplateLoader(BaseLoader):
    """Reads a template from the user's folder if it is there, and else from the shipped one."""

    def __init__(self) -> None:
        self.files: set[str] = set()  # all that were read
        self.has_own = False  # whether one of them is the user's

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        own, shipped = template_folders()
        parts = split_template_path(template)  # refuses a way out of the folder
        if parts[:1] == [_SHIPPED]:
            path = shipped.joinpath(*parts[1:])
        elif (path := own.joinpath(*parts)).is_file():
            self.has_own = True
        else:
            path = shipped.joinpath(*parts)
        if not path.is_file():
            raise TemplateNotFound(template)
        self.files.add(str(path))
        return read_text(path, _MOST_BYTES), str(path), lambda: True


class TemplateRunner(ImmutableSandboxedEnvironment):
    """Fills templates in. They can read their variables and other templates, and nothing else."""

    def __init__(self) -> None:
        self._loader = _TemplateLoader()
        super().__init__(
            loader=self._loader,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )

    @property
    def has_run_own(self) -> bool:
        """Whether a template of the user's own has taken part in any text so far."""
        return self._loader.has_own

    def getattr(self, obj: Any, attribute: str) -> Any:
        # Our values hold only plain data. Sparing them the sandbox's checks makes the
        # configurations of 16,384 GPUs several times faster.
        if attribute in _FIELDS.get(type(obj), ()):
            return getattr(obj, attribute)
        if isinstance(obj, TemplateValue) and not attribute.startswith("_"):
            hint = suggestion(attribute, obj.__struct_fields__)
            return self.undefined(f"there is no field '{attribute}'; {hint}")
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        # Filters such as selectattr come this way.
        if isinstance(obj, TemplateValue) and isinstance(argument, str):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)

    def text(self, template: str, variables: Mapping[str, object]) -> str:
        """Return a template's text with these variables."""
        try:
            text = self.get_template(template).render(variables)
            text.encode()  # an escape such as '\ud800' gives a character that no file can hold
            return text
        except FabricError:
            raise
        except TemplateSyntaxError as error:
            cause, file = str(error.message), error.filename or template
            raise FabricError(cause, f"line {error.lineno}", file) from None
        except Exception as error:  # a template can divide by zero, or include itself
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename in self._loader.files]
            place, file = (f"line {own[-1].lineno}", own[-1].filename) if own else ("", template)
            raise FabricError(_cause(error, template), place, str(Path(file))) from None


def _cause(error: Exception, template: str) -> str:
    if isinstance(error, TemplateNotFound):
        return f"there is no template '{error.name}'"
    if isinstance(error, UnicodeEncodeError):
        return f"it gives {error.object[error.start]!a}, which is only half of a character"
    if isinstance(error, RecursionError):
        return f"it includes or extends itself; the one that ships is '{_SHIPPED}/{template}'"
    return "it needs too much memory" if isinstance(error, MemoryError) else str(error)
