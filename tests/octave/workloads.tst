% The benchmarks' MATLAB forms on the mock CUDA driver. Their sources stay in WEFT_SOURCE_DIR, for ptxas.

%!test  % every access is coalesced
%! addpath(fullfile(fileparts(which('run_tests')), '..', '..', '..', 'bench', 'matlab'));
%! folder = getenv('WEFT_SOURCE_DIR');
%! [~] = mkdir(folder);
%! cellfun(@unlink, glob(fullfile(folder, '*.c[ul]')));
%! sizes = struct('pairs', 3000, 'nlmeans', 384, 'mandelbrot', 1024, 'lorenz', 32768, ...
%!                'options', 2^20, 'saturate', 2^20, 'sqdist', 2^20);
%! for [n, name] = sizes
%!   steps = weft.explain(feval(['workload_' name], n));
%!   notes = strjoin([steps.notes], "\n");
%!   assert(isempty(regexp(notes, '^(gather|scatter|strided|scratch)', 'lineanchors')), '%s: %s', name, notes);
%! end
