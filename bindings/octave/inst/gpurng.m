% gpurng(SEED)
% gpurng('default')
% gpurng('shuffle')
%
% Restart the random numbers of gpuArrays and kernels from a non-negative integer,
% from 0 (as at startup), or from the clock. A seed gives the same uniform numbers
% on every device. The host's generators, which rng controls, are separate.
%
% See also: gpuArray, rng.
function gpurng(seed, generator)
  if nargin > 1 && ~strncmpi(generator, 'philox', 6)
    error('weft:unsupported', 'gpurng: the only generator is ''Philox''');
  elseif nargin == 0
    error('weft:unsupported', 'gpurng: the state cannot be saved; give a seed');
  elseif strcmp(seed, 'default')
    seed = 0;
  elseif strcmp(seed, 'shuffle')
    seed = tic();
  elseif ~(isnumeric(seed) && isscalar(seed) && isreal(seed) && isfinite(seed) && seed >= 0 && seed == fix(seed))
    error('weft:invalid-argument', 'gpurng: the seed must be a non-negative integer, ''default'' or ''shuffle''');
  end
  __weft__('seed', uint64(gather(seed)));
end
