% The mxGPU functions, in MEX files that have no CUDA code.

%!shared folder, cleanup
%! [folder, cleanup, root] = mex_folder();
%! mexcuda([root, '/tests/octave/mex/probe.c'], '-outdir', folder, '-g', ...
%!         'CFLAGS=-std=c99 -Wall -Wextra -Wpedantic -Werror');
%! mexcuda([root, '/examples/mex/running_max.cpp'], '-outdir', folder, '-R2018a', '-g');

%!test  % the example
%! for x = {magic(4), 7, zeros(0, 3), rand(3, 2, 2)}
%!   assert_on_device(running_max(gpuArray(x{1}) + 0), cummax(x{1}, 1));
%! end
%! assert_on_device(running_max([1; 3; 2]), [1; 3; 3]);
%!error <real and double> running_max(gpuArray(1i))

%!test  % every class
%! for x = {true, int8(1), int16(1), int32(1), int64(1), uint8(1), uint16(1), uint32(1), uint64(1), ...
%!          single(1), 1, single(2i), 2i}
%!   a = repmat(x{1}, [2, 1, 3]);
%!   assert_on_device(probe('view', a), a);
%!   assert(probe('host', gpuArray(a)), a);
%!   assert(probe('describe', gpuArray(a)), [iscomplex(a), 0, 6, 2, 1, 3]);
%!   assert(probe('class', a));
%!   z = probe('zeros', [3, 2, 1], x{1});
%!   assert({size(z), underlyingType(z), isreal(z), gather(nnz(z))}, {[3, 2], class(a), isreal(a), 0});
%! end

%!assert(probe('init'))
%!assert([probe('is_gpu', gpuArray(1)), probe('is_gpu', 1)], [2, 0])
%!assert(size(probe('zeros', 3, 1)), [3, 1])
%!assert(~isreal(probe('host_complex_zeros')))

%!test  % parts
%! z = gpuArray(single([1 + 2i, 3 - 4i]));
%! assert_on_device(probe('real', z), single([1, 3]));
%! assert_on_device(probe('imag', z), single([2, -4]));
%! assert_on_device(probe('imag', gpuArray(int8([1, 2]))), int8([0, 0]));
%! assert_on_device(probe('complex', real(z), imag(z)), gather(z));

%!test  % inputs and results are shared, and writing changes no other variable
%! g = gpuArray([1, 2, 3]);
%! pending = g * 2;
%! assert(probe('address', g), probe('address', probe('view', g)));
%! assert([probe('same', g, g), probe('same', g, g + 1)], [true, false]);
%! [changed, address] = probe('write_to_copy', g);
%! assert(probe('address', changed), address);
%! assert(gather([changed; g; pending]), [-1, 2, 3; 1, 2, 3; 2, 4, 6]);

%!test  % a result follows later writes, but what Octave computed from it meanwhile does not
%! [result, seen] = probe('call_between_writes', gpuArray([1, 2]), @(g) {g + 1, running_max(g')});
%! assert_on_device(result, [20, 2]);
%! assert_on_device(seen{1}, [11, 3]);
%! assert_on_device(seen{2}, [10; 10]);

%!test  % an array that the MEX file keeps between calls, and destroys when it is unloaded
%! first = probe('count_calls');
%! second = probe('count_calls');
%! clear probe
%! assert(gather([first; second; probe('count_calls')]), [1, 0; 2, 0; 1, 0]);

%!test  % an error in the MEX file releases its inputs, so this assignment needs no copy
%! g = gpuArray(rand(100));
%! address = probe('address', g);
%! assert(error_from(@() probe('fail', g)).identifier, 'probe:fail');
%! g(1) = 0;
%! assert(probe('address', g), address);

%!test assert_on_device(probe('resize', gpuArray(1:6), [2, 2]), [1, 3; 2, 4]);
%!error <mxGPUSetDimensions: the dimensions need 8 elements> probe('resize', gpuArray(1:6), [2, 4])
%!error <mxGPUGetData: the array is read-only> probe('write_to_input', gpuArray(1:3))
%!error <has been destroyed> probe('use_destroyed', gpuArray(1))
%!error <not a cell> probe('view', {1})
%!error <not a sparse matrix> probe('view', speye(2))
%!error <cannot be negative> probe('zeros', [2, -1], 1)
%!error <numeric or logical> probe('zeros', [2, 1], 'a')
%!error <only single and double> probe('complex_integers')
%!error <1x2 and 2x1> probe('complex', [1, 2], [1; 2])
%!error <of one class> probe('complex', 1, single(1))

%!test  % without the package
%! output = run_octave(sprintf('addpath("%s"); try, probe("init"); catch e, disp(e.message), end', folder));
%! assert(~isempty(strfind(output, 'run pkg load weft')), output);

%!testif ; any(strncmp(__weft__('devices'), 'opencl', 6))  % on another device it works on a copy, and says so
%! restore = onCleanup(@() gpuDevice([]));
%! gpuDevice('opencl');
%! g = gpuArray([1; 3; 2]);
%! assert(error_from(@() running_max(g)).identifier, 'weft:host-fallback');
%! warning('off', 'weft:host-fallback', 'local');
%! assert_on_device([running_max(g), g], [1, 1; 3, 3; 3, 2]);
