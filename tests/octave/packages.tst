% Octave's library, and other packages, given gpuArrays.

%!function cleanup = use(name)
%!  warning('off', 'Octave:shadowed-function', 'local');
%!  pkg('load', name);
%!  cleanup = onCleanup(@() pkg('unload', name));
%!endfunction
%!function agree(f, x)
%!  warning('off', 'weft:host-fallback', 'local');
%!  [actual, expected] = deal(gather(f(gpuArray(x))), f(x));
%!  assert({func2str(f), class(actual)}, {func2str(f), class(expected)});
%!  assert(actual, expected, merge(isfloat(expected), 1e-4, double(isinteger(expected))));
%!endfunction

%!test  % library code sees the class of the elements, and the user's code sees gpuArray
%! g = gpuArray(uint8([1 2]));
%! validateattributes(g, {'uint8'}, {'row'});
%! validateattributes(g, {'gpuArray'}, {});
%! fail('validateattributes(g, {''double''}, {})', 'was of class uint8');
%! assert({class(g), isa(g, 'uint8'), cellfun('isclass', {g}, 'uint8')}, {'gpuArray', false, false});

%!testif ; ~isempty(pkg('list', 'statistics'))  % its copies of Octave's functions change nothing
%! loaded = use('statistics');
%! A = magic(4);
%! for f = {@mean, @median, @std, @var}
%!   assert_on_device(arrayfun(@(k) f{1}(A(:, k)), gpuArray(1:4)), f{1}(A), 1e-12);
%!   assert_on_device(f{1}(gpuArray(single(A))), f{1}(single(A)), 1e-4);
%! end
%! assert_on_device(arrayfun(@(k) mean(A(:, k)) + std(A(k, :)), gpuArray(1:4)), mean(A) + std(A'), 1e-12);

%!testif ; ~isempty(pkg('list', 'image'))  % function files that ask for the class, and compiled functions
%! loaded = use('image');
%! picture = uint8(mod((1:12)' * (1:12), 251));
%! calls = {@wiener2, @isgray, @im2uint16, @imcomplement, @(x) imerode(x, ones(3)), @(x) padarray(x, [1 1]), @(x) imadd(x, x), ...
%!          @(x) full(qtdecomp(x, 0.5))};
%! for x = {picture, im2int16(picture), im2single(picture)}
%!   cellfun(@(f) agree(f, x{1}), calls);
%! end
%! agree(@(x) [regionprops(x, 'Centroid').Centroid], uint8([1 1 2; 3 3 2]));
%! cellfun(@(f) agree(f, picture > 100), {@isbw, @bwlabel, @bwdist, @(x) imdilate(x, ones(3)), @im2uint8});

%!testif ; ~isempty(pkg('list', 'signal'))
%! loaded = use('signal');
%! agree(@(x) marcumq(x, 2), [1 3]);
%! for x = {single(sin(1:16)), int16(100 * sin(1:16))}
%!   cellfun(@(f) agree(f, x{1}), {@(x) medfilt1(x, 3), @(x) upsample(x, 2), @(x) buffer(x, 4)});
%! end
