\name{weft_devices}
\alias{weft_devices}
\alias{weft_device}
\alias{weft_wait}
\alias{with_device}
\alias{with_fast}
\title{Devices and Scopes}
\description{
  Lists the devices, and says where and how arrays are computed.
}
\usage{
weft_devices()

weft_device(x)

weft_wait(x)

with_device(device, code)

with_fast(code)
}
\arguments{
  \item{x}{A \code{\link{weft_array}}.}
  \item{device}{An \code{id} from \code{weft_devices()}, or \code{"reference"} for the interpreter.}
  \item{code}{An expression to evaluate.}
}
\details{
  New arrays go to the current device: that of the innermost \code{with_device}, else the one that the environment
  variable \env{WEFT_DEVICE} names, else a CUDA GPU, else an OpenCL GPU with doubles, else the CPU. No device is initialised
  before it is used. Operations run where their arrays are, and arrays on different devices cannot meet.

  Expressions that are built within \code{with_fast} may use fused multiply-add and be reassociated.

  \code{weft_wait} computes \code{x} and waits for its device, which only timing needs.
}
\value{
  \code{weft_devices} returns a data frame with each device's \code{id}, \code{name} and \code{memory} in bytes.
  \code{weft_device} returns the \code{id} of the device of \code{x}, or with no argument of the current one.
  \code{weft_wait} returns \code{x}, invisibly. The scopes return the value of \code{code}.
}
\examples{
weft_devices()
x <- with_device("cpu", weft_array(c(1, 2, 3)))
weft_device(x)
system.time(weft_wait(with_fast(x * x + 1)))
}
