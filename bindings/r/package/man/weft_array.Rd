\name{weft_array}
\alias{weft_array}
\alias{weft_type}
\alias{weft_array-class}
\alias{weft-package}
\title{Arrays on a Device}
\description{
  A \code{weft_array} is a vector, matrix or array whose values live on a GPU, or are computed by all the cores of
  the CPU. Expressions on it are fused, and run when a value is needed.
}
\usage{
weft_array(x, type = NULL, device = NULL)

weft_type(x)
}
\arguments{
  \item{x}{A logical, numeric or complex vector, matrix or array, a data frame of numbers, or a \code{weft_array}.}
  \item{type}{One of \code{"logical"}, \code{"integer"}, \code{"single"}, \code{"double"} and \code{"complex"}. By
    default, the type of \code{x}.}
  \item{device}{An \code{id} from \code{\link{weft_devices}}. By default a \code{weft_array} stays where it is, and
    anything else goes to the current device.}
}
\details{
  \code{as.array}, \code{as.vector}, \code{as.matrix}, \code{as.numeric} and their like give ordinary values back.
  \link{weft-methods} lists the functions that run on the device. Any other function sees an ordinary vector, and
  so copies the values to the host.

  \code{NA} is kept in every type. So are attributes, apart from a class. Single precision stays single beside
  ordinary R numbers.

  \code{\link{saveRDS}} stores the values, which go to the current device when they are next used.
}
\value{
  \code{weft_array} returns a \code{weft_array}, and \code{weft_type} the name of its type.
}
\seealso{\code{\link{arrayfun}}}
\examples{
x <- weft_array(matrix(c(1, 4, NA, 9), 2))
x[x > 5] <- 0
sqrt(x)
as.array(x \%*\% x)
weft_type(weft_array(1:3, "single") / 3)
}
