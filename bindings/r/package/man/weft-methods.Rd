\name{weft-methods}
\alias{weft-methods}
\alias{Ops,ANY,weft_array-method}
\alias{Ops,weft_array,ANY-method}
\alias{Ops,weft_array,weft_array-method}
\alias{colMeans,weft_array-method}
\alias{colSums,weft_array-method}
\alias{det,weft_array-method}
\alias{diag,weft_array-method}
\alias{eigen,weft_array-method}
\alias{fft,weft_array-method}
\alias{mvfft,weft_array-method}
\alias{rowMeans,weft_array-method}
\alias{rowSums,weft_array-method}
\alias{sd,weft_array-method}
\alias{svd,weft_array-method}
\alias{var,weft_array-method}
\alias{which,weft_array-method}
\alias{which.max,weft_array-method}
\alias{which.min,weft_array-method}
\alias{\%*\%,weft_array,ANY-method}
\alias{\%*\%,ANY,weft_array-method}
\alias{\%*\%,weft_array,weft_array-method}
\alias{atan2,weft_array,ANY-method}
\alias{atan2,ANY,weft_array-method}
\alias{atan2,weft_array,weft_array-method}
\alias{crossprod,weft_array,ANY-method}
\alias{crossprod,ANY,weft_array-method}
\alias{crossprod,weft_array,weft_array-method}
\alias{outer,weft_array,ANY-method}
\alias{outer,ANY,weft_array-method}
\alias{outer,weft_array,weft_array-method}
\alias{tcrossprod,weft_array,ANY-method}
\alias{tcrossprod,ANY,weft_array-method}
\alias{tcrossprod,weft_array,weft_array-method}
\alias{ifelse}
\alias{pmax}
\alias{pmin}
\title{Functions That Run on the Device}
\description{
  These take a \code{\link{weft_array}}, and follow R's rules for types, recycling, \code{NA} and names. A result of
  one number, as from \code{sum} or \code{[[}, is an ordinary value; any other is a \code{weft_array}.

  \describe{
    \item{Element-wise}{The \code{Ops}, \code{Math} and \code{Complex} groups, \code{atan2}, \code{ifelse},
      \code{pmin}, \code{pmax}, \code{is.na}, \code{is.nan}, \code{is.finite}, \code{is.infinite}. But \code{signif},
      \code{cospi}, \code{sinpi}, \code{tanpi}, \code{digamma} and \code{trigamma} are computed on the host.}
    \item{Reductions}{The \code{Summary} group, \code{anyNA}, \code{mean}, \code{median}, \code{var}, \code{sd},
      \code{rowSums}, \code{colSums}, \code{rowMeans}, \code{colMeans}, \code{which}, \code{which.max},
      \code{which.min}.}
    \item{Rearranging}{\code{[}, \code{[[}, \code{[<-}, \code{[[<-}, \code{dim<-}, \code{t}, \code{aperm}, \code{c},
      \code{cbind}, \code{rbind}, \code{rep}, \code{rev}, \code{diag}, \code{diff}, \code{sort}, \code{head},
      \code{tail}.}
    \item{Matrices}{\code{\%*\%}, \code{crossprod}, \code{tcrossprod}, \code{outer}, \code{solve}, \code{det},
      \code{chol}, \code{svd}, \code{eigen} of a symmetric matrix, \code{fft}, \code{mvfft}.}
  }
}
\usage{
ifelse(test, yes, no)

pmax(..., na.rm = FALSE)

pmin(..., na.rm = FALSE)
}
\arguments{
  \item{test, yes, no, \dots, na.rm}{As in package \pkg{base}, whose functions these three call unless they are given
    a \code{weft_array}.}
}
\section{Differences from R}{
  \itemize{
    \item Reading beyond the end of a vector, or by a name that it lacks, is an error and not \code{NA}.
    \item The warning for \code{sqrt(-1)} and its like comes when the \code{NaN} is first copied back.
    \item Sums are in the array's own precision, not in long double.
    \item \code{ifelse} on arrays evaluates both \code{yes} and \code{no}.
    \item \code{solve}, \code{det} and the factorisations refuse a matrix that holds \code{NA} or \code{Inf}.
  }
}
\examples{
m <- weft_array(matrix(c(2, 1, 1, 3), 2, dimnames = list(c("a", "b"), NULL)))
rowSums(m)
solve(m, c(1, 2))
pmin(ifelse(m > 1, m, 0), 2.5)
max(svd(m)$d)
}
