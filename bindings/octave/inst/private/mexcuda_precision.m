% Lines that say what a compiler's command means for precision. KIND is 'cuda', 'c' or 'c++'.
function lines = mexcuda_precision(kind, words)
  if strcmp(kind, 'cuda')
    flags = strjoin([{'', getenv('NVCC_PREPEND_FLAGS')}, words(2:end), {getenv('NVCC_APPEND_FLAGS'), ''}]);
    lines = {kernel_precision(flags), host_precision('the host code of .cu files', strrep(flags, ',', ' '))};
  else
    lines = {host_precision([upper(kind), ' code'], [strjoin(words(1:end - 1)), ' '])};
  end
end

function text = kernel_precision(flags)
  fast = ~isempty(regexp(flags, '\s--?use_fast_math\s', 'once'));
  is_on = @(name, usual) strcmp(last_match(flags, ['\s--?', name, '[= ](true|false)(?=\s)'], merge(usual, 'true', 'false')), 'true');
  text = paragraph('CUDA kernels', ...
    'double is computed in 64 bits; only float variables, 1.0f and functions such as sinf are single', ...
    multiply_add(is_on('fmad', true), '--fmad=false'), ...
    merge(is_on('prec-div', ~fast), 'division is correctly rounded', ...
          'single division is approximate; double division is correctly rounded'), ...
    merge(is_on('prec-sqrt', ~fast), 'sqrt is correctly rounded', ...
          'single sqrt is approximate; double sqrt is correctly rounded'), ...
    merge(is_on('ftz', fast), 'single denormals are flushed to zero', 'denormals are kept'), ...
    merge(fast, 'single sin, cos, exp, log and pow are coarse approximations (--use_fast_math)', ...
          'sin, exp, pow and the like may differ from Octave''s in their last bits'));
  if ~isempty(regexp(flags, '\s(--options-file|-optf)[= ]', 'once'))
    text = [text, "\n  - the file of options is not read here, and may change all this"];
  end
end

function text = host_precision(subject, flags)
  unsafe = last_match(flags, ['[\s=](-Ofast|-f(?:no-)?(?:fast-math|unsafe-math-optimizations)|', ...
                              '-f(?:associative|reciprocal|finite)-math(?:-only)?)(?=\s)'], '-fno-');
  strict = strncmp(unsafe, '-fno-', 5);
  fused = ~strcmp(last_match(flags, '-ffp-contract=(\w+)', 'off'), 'off') || ~strict;
  text = paragraph(subject, ...
    merge(isempty(strfind(flags, '-fsingle-precision-constant')), 'double is computed in 64 bits', ...
          'literals such as 0.1 are rounded to single (-fsingle-precision-constant)'), ...
    multiply_add(fused, '-ffp-contract=off'), ...
    merge(strict, 'operations keep the order in which they are written', ...
          ['operations may be reordered or approximated, and NaN and Inf mishandled (', unsafe, ')']));
end

function text = multiply_add(fused, remedy)
  if fused
    text = ['a*b + c may be fused and rounded once, so its last bits can differ from Octave''s; ', ...
            remedy, ' stops that'];
  else
    text = ['a*b + c is rounded twice, as in Octave (', remedy, ')'];
  end
end

function value = last_match(flags, pattern, value)
  found = regexp(flags, pattern, 'tokens');
  if ~isempty(found)
    value = found{end}{1};
  end
end

function text = paragraph(subject, varargin)
  text = ['Precision of ', subject, ':', sprintf('\n  - %s', varargin{:})];
end
