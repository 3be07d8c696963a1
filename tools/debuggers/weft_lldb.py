"""LLDB's printers for Weft, and its command weft-print. Load this file with `command script import`."""
from typing import Any, Optional

import lldb  # type: ignore[import]

import weft_arrays

ARRAY_TYPES = ("weft::Array", "weft::Var", "weft::Array::Ref")
HANDLE_TYPE = "weft_array_handle"


def symbol_address(target: Any, name: str) -> int:
    for found in target.FindSymbols(name):
        return int(found.GetSymbol().GetStartAddress().GetLoadAddress(target))
    return int(lldb.LLDB_INVALID_ADDRESS)


def describe(value: Any) -> Optional[weft_arrays.Description]:
    """None if the value is not Weft's."""
    def read_memory(address: int, count: int) -> bytes:
        error = lldb.SBError()
        data = value.GetProcess().ReadMemory(address, count, error) if 0 <= address < 2**64 else None
        if data is None or len(data) != count:
            raise weft_arrays.Unreadable
        return bytes(data)

    if value.GetType().IsReferenceType():
        value = value.Dereference()
    kind = value.GetType().GetCanonicalType().GetUnqualifiedType()
    is_handle = kind.GetPointeeType().GetName() == HANDLE_TYPE
    if not is_handle and kind.GetName() not in ARRAY_TYPES:
        return None
    layout = symbol_address(value.GetTarget(), "weft_debug_layout")
    if layout == lldb.LLDB_INVALID_ADDRESS:
        return weft_arrays.Description("<Weft's library is not loaded>")
    program = weft_arrays.Program(read_memory, layout)
    if value.GetError().Fail() or not (is_handle or value.GetLoadAddress() != lldb.LLDB_INVALID_ADDRESS):
        return weft_arrays.Description("<not in memory>")
    if is_handle:
        return program.describe_handle(value.GetValueAsUnsigned())
    return program.describe_array(value.GetLoadAddress())


def summary(value: Any, _session: Any) -> str:
    description = describe(value)
    return description.text if description else ""


def print_command(debugger: Any, argument: str, context: Any, result: Any, _session: Any) -> None:
    """Evaluate a Weft array, on any device, and print its values. This runs code in the program."""
    frame = context.GetFrame()
    value = frame.GetValueForVariablePath(argument)
    description = describe(value) if value.IsValid() else None
    description = description or describe(frame.EvaluateExpression(argument))
    if description is None:
        result.SetError("weft-print takes a weft::Array or a weft_array")
        return
    if description.evaluable is None:
        result.AppendMessage(description.text)
        return
    options = lldb.SBExpressionOptions()
    # Kernels need their worker threads, and Weft catches its own exceptions.
    options.SetStopOthers(False)
    options.SetTimeoutInMicroSeconds(0)
    options.SetTrapExceptions(False)
    function = symbol_address(context.GetTarget(), "weft_debug_text")
    call = f"((char* (*)(unsigned long long)) {function})({description.evaluable})"
    text = frame.EvaluateExpression(call, options)
    error = text.GetError()
    if error.Fail():
        result.SetError(f"weft-print: {error.GetCString()}")
        return
    address = text.GetValueAsUnsigned()
    result.AppendMessage(context.GetProcess().ReadCStringFromMemory(address, 1 << 20, error))


def __lldb_init_module(debugger: Any, _session: Any) -> None:
    names = " ".join((*ARRAY_TYPES, "weft_array"))
    for command in (f"type summary add -w weft --skip-pointers --no-value -F {__name__}.summary {names}",
                    "type category enable weft",
                    f"command script add --overwrite -f {__name__}.print_command weft-print"):
        debugger.HandleCommand(command)
