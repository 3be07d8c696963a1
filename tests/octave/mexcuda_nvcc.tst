% mexcuda with nvcc. The kernels are compiled and linked, and none runs.

%!shared folder, cleanup, root
%! [folder, cleanup, root] = mex_folder();

%!test  % the example is an error, not a crash, where its kernel cannot run
%! text = evalc('mexcuda("-v", [root, "/examples/mex/unit_phase.cu"], "-outdir", folder)');
%! assert(~isempty(regexp(text, 'nvcc -c .*--fmad=false.*unit_phase.cu', 'once')), text);
%! assert(~isempty(regexp(text, 'CUDA kernels:\n.*64 bits.*\n.*rounded twice', 'once', 'dotexceptnewline')), text);
%! for z = {gpuArray([1i, 2]), [1i, 2]}
%!   problem = error_from(@() unit_phase(z{1}));
%!   assert(problem.identifier, 'weft:device-mismatch');
%!   assert(~isempty(strfind(problem.message, 'has CUDA code, but the selected device is cpu')));
%! end

%!test  % -v tells the truth about the PTX, and names are only text
%! odd = [folder, '/', awkward_name()];
%! mkdir(odd);
%! write_text([odd, '/beside.h'], 'static_assert(sizeof(TEXT) == 13, "the macro was changed");');
%! file = [odd, '/', awkward_name(), '.cu'];
%! write_text(file, '#include "beside.h"', ...
%!   '__global__ void f(double* x, float* y) { x[0] = x[1] * x[2] + x[3]; y[0] = y[1] / y[2]; }');
%! arguments = {'-v', '-ptx', file, '-DTEXT="a, $HOME `b`"', '-outdir', odd};
%! has = @(text, part) ~isempty(strfind(text, part));
%! for fast = [false, true]
%!   flags = merge(fast, 'NVCC_FLAGS=--use_fast_math', 'NVCC_FLAGS=');
%!   text = evalc('mexcuda(arguments{:}, flags)');
%!   ptx = fileread([odd, '/', awkward_name(), '.ptx']);
%!   assert([has(ptx, 'fma.rn.f64'), has(ptx, 'div.approx'), has(ptx, '.ftz')], [fast, fast, fast]);
%!   assert([has(text, 'may be fused'), has(text, 'division is approximate'), has(text, 'flushed')], ...
%!          [fast, fast, fast]);
%! end

%!test  % a kernel that launches a kernel; a gateway in C learns from the link that it has CUDA code
%! write_text([folder, '/nested.cu'], '__global__ void child() {}', ...
%!   '__global__ void parent() { child<<<1, 1>>>(); }');
%! mexcuda('-dynamic', [root, '/tests/octave/mex/probe.c'], [folder, '/nested.cu'], '-outdir', folder, '-g');
%! assert(probe('init'), false);
%! assert(error_from(@() probe('view', gpuArray(1))).identifier, 'weft:device-mismatch');
%!
%! % On the stand-in driver, whose device memory is the host's, the same gateway works on cuda arrays.
%! setenv('LD_LIBRARY_PATH', getenv('WEFT_MOCK_DRIVER'));
%! restore = onCleanup(@() unsetenv('LD_LIBRARY_PATH'));
%! output = run_octave(sprintf('addpath("%s", "%s");', folder, fileparts(which('mexcuda'))), ...
%!   'on_cpu = gpuArray(1:3); gpuDevice("cuda:1"); g = gpuArray([1, 2, 3]);', ...
%!   '[changed, address] = probe("write_to_copy", g);', ...
%!   'printf("%d ", probe("init"), gather(changed), gather(g), probe("address", changed) == address);', ...
%!   'try, probe("view", on_cpu); catch e, disp(e.message), end');
%! assert(output, ['1 -1 2 3 1 2 3 1 mxGPUCreateFromMxArray: this MEX file works on cuda:1, but the array ', ...
%!                 "is on cpu; move it with gpuArray(g)\n"]);
