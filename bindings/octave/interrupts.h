// Tells the interrupt watcher (platform/interrupts.h) how to recognise Ctrl-C and termination in Octave.
#pragma once

namespace weft::binding {

/// Call it before the first kernel runs. It wraps Octave's handlers for SIGTERM, SIGHUP and SIGQUIT.
void stop_kernels_on_interrupt();

}  // namespace weft::binding
