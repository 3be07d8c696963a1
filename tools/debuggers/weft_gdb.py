"""GDB's printers for Weft, and its command weft-print. GDB loads this file with the library."""
import os
import sys
from typing import Any, Callable, Optional

import gdb  # type: ignore[import]

# The shared module lies with the plug-ins. There is no current file if this one was loaded by `source`.
LIBRARY = gdb.current_objfile()
FOLDER = os.path.join(os.path.dirname(os.path.realpath(LIBRARY.filename if LIBRARY else __file__)), "weft")
if FOLDER not in sys.path:
    sys.path.append(FOLDER)

import weft_arrays  # noqa: E402

ARRAY_TYPES = ("weft::Array", "weft::Var", "weft::Array::Ref")


def read_memory(address: int, count: int) -> bytes:
    try:
        return bytes(gdb.selected_inferior().read_memory(address, count))
    except (gdb.error, OverflowError, ValueError) as error:
        raise weft_arrays.Unreadable from error


def describer(value: Any) -> Optional[Callable[[], weft_arrays.Description]]:
    """None if the value is not Weft's."""
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        if value.type.strip_typedefs().target().strip_typedefs().tag not in ARRAY_TYPES:
            return None
        value = value.referenced_value()
    kind = value.type.strip_typedefs()
    is_handle = kind.code == gdb.TYPE_CODE_PTR and kind.target().strip_typedefs().tag == "weft_array_handle"
    if not is_handle and kind.tag not in ARRAY_TYPES:
        return None

    def describe() -> weft_arrays.Description:
        if value.is_optimized_out or not (is_handle or value.address):
            return weft_arrays.Description("<optimized out>")
        layout = int(gdb.parse_and_eval("(unsigned long long) &weft_debug_layout"))
        program = weft_arrays.Program(read_memory, layout)
        if is_handle:
            return program.describe_handle(int(value))
        return program.describe_array(int(value.address))

    return describe


class Printer:
    def __init__(self, describe: Callable[[], weft_arrays.Description]) -> None:
        self.describe = describe

    def to_string(self) -> str:
        return self.describe().text


def weft(value: Any) -> Optional[Printer]:
    """`info pretty-printer` lists it by this name."""
    describe = describer(value)
    return Printer(describe) if describe else None


class PrintCommand(gdb.Command):  # type: ignore[misc]
    """Evaluate a Weft array, on any device, and print its values.
Usage: weft-print EXPRESSION
Unlike print, this runs code in the program."""

    def __init__(self) -> None:
        super().__init__("weft-print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_terminal: bool) -> None:
        try:
            describe = describer(gdb.parse_and_eval(argument)) if argument else None
            if describe is None:
                raise gdb.GdbError("weft-print takes a weft::Array or a weft_array")
            description = describe()
            if description.evaluable is None:
                print(description.text)
                return
            call = f"((char* (*)(unsigned long long)) weft_debug_text)({description.evaluable})"
            print(gdb.parse_and_eval(call).string())
        except gdb.error as error:
            raise gdb.GdbError(f"weft-print: {error}") from None


(LIBRARY or gdb).pretty_printers.append(weft)
PrintCommand()
