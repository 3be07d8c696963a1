% Checks that ACTUAL is a gpuArray with the class, size and values of EXPECTED.
function assert_on_device(actual, expected, varargin)
  assert(class(actual), 'gpuArray');
  assert(underlyingType(actual), class(expected));
  assert(gather(actual), expected, varargin{:});
end
