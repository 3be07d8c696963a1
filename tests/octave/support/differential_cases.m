function cases = differential_cases()
% What differential.m compares with plain Octave. An expression uses the arguments a, b and c, and
% "expression => 2" asks for its second output. Each group lists the shapes and the kinds of values that its
% arguments take, one row for each choice. See differential_values.m for the kinds.
cases = struct('text', {}, 'shapes', {}, 'kinds', {});

any_shape = {[1 1]; [1 7]; [6 1]; [4 5]; [3 2 4]; [1 1 3]; [0 0]; [0 3]; [1 0]; [3 0]};
filled = any_shape(1:6);
vectors = {[1 1]; [1 7]; [6 1]};
matrices = {[1 1]; [1 4]; [3 1]; [4 5]; [5 3]; [3 3]; [0 0]};
squares = {[1 1]; [2 2]; [3 3]; [5 5]};
each = {[5 6]; [1 1]; [0 3]};
pairs = {[5 6], [5 6]; [5 6], [1 1]; [1 1], [4 3]; [0 3], [1 1]};
broadcast = [pairs; {[5 1], [1 6]}];
floats = {'double'; 'single'; 'odd double'; 'odd single'};
reals = [floats; {'tied double'; 'int8'; 'uint16'; 'int64'; 'logical'}];
classes = [reals; {'complex double'; 'complex single'}];
smooth = {'double'; 'single'; 'complex double'};

    function add(shapes, kinds, varargin)
        for text = varargin
            cases(end+1) = struct('text', text, 'shapes', {shapes}, 'kinds', {kinds});
        end
    end

    function texts = call(arguments, names)
        texts = strcat(strsplit(names), arguments);
    end

% Element by element.
add(each, [floats; {'positive double'; 'unit single'; 'complex double'; 'int8'}], ...
    call('(a)', 'sqrt exp expm1 log log2 log10 log1p sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh angle arg'){:});
add(each, {'double'; 'single'; 'unit double'}, ...
    call('(a)', ['sec csc cot sech csch coth asec acsc acot asech acsch acoth asind acosd atand asecd acscd acotd ' ...
                 'deg2rad rad2deg pow2']){:});
add(each, {'double'; 'odd double'; 'tied double'}, 'sinc(a)');
% Octave computes the sinc of a single in single, and returns it as a double.
add(each, {'single'; 'odd single'}, 'single(sinc(a))', '0 * sinc(a)');
add(each, {'double'; 'tied double'; 'odd double'}, call('(45 * a)', 'sind cosd tand secd cscd cotd'){:});
add(each, {'positive double'; 'positive single'}, 'realsqrt(a)', 'reallog(a)', 'nthroot(a, 4)', 'nthroot(a, -2.5)');
add(each, classes, call('(a)', 'abs sign real imag conj floor ceil fix round isnan isinf isfinite double single'){:});
add(each, reals, call('(a)', 'int8 int16 int32 int64 uint8 uint16 uint32 uint64'){:}, 'cast(a, "int8")', ...
    'cast(a, "like", single(1))', 'complex(a) + 1i');
add(each, {'tied double'; 'int8'}, 'logical(a)');
add(vectors, {'single'; 'int32'}, 'typecast(a, "uint32")');
add(each, [floats; {'unit double'; 'tied double'}], ...
    call('(a)', 'erf erfc erfcx erfinv erfcinv gamma gammaln lgamma cbrt eps nextpow2 roundb'){:}, ...
    'erfcx(3 + abs(9 * a))', 'nthroot(a, 3)', 'nthroot(a, 5)', 'log2(a) => 2', 'log2(a * 1e-310) => 2');
add(each, {'double'; 'tied double'; 'positive single'}, 'psi(a)');
mixed = {'double', 'double'; 'odd double', 'odd double'; 'single', 'double'; 'odd double', 'odd single'; 'tied double', 'tied double'};
integers = {'int8', 'int8'; 'uint16', 'uint16'; 'int64', 'int64'; 'int8', 'tied double'; 'double', 'uint16'};
add(broadcast, mixed, 'atan2(a, b)', 'atan2d(a, b)', 'hypot(a, b)', 'hypot(a, b, 2)');
add(broadcast, [mixed; integers], 'mod(a, b)', 'rem(a, b)');
add(each, {'tied double'}, 'mod(a * 0.1, 0.1)', 'rem(a * 0.3, 0.1)', 'mod(a, 3)', 'mod(a, -3)');
add(broadcast, [mixed; integers; {'logical', 'logical'; 'complex double', 'double'; 'int8', 'int64'}], 'min(a, b)', 'max(a, b)');
add(pairs, mixed, 'complex(a, b) + 1i');
add(pairs, {'positive double', 'positive double'; 'positive single', 'positive double'}, 'beta(a, b)', 'betaln(a, b)', 'pow2(a, b)');
add(pairs, {'tied double', 'logical'; 'int8', 'tied single'}, 'xor(a, b)', 'merge(a > 0, a, a + 1)', 'ifelse(b > 0, 1, 2)');

% Whole numbers and bits. Octave 7's idivide is wrong where its products saturate, and rounds 'fix' down.
add(pairs, {'tied int32', 'tied int32'; 'tied int8', 'tied int8'; 'tied int32', 'tied double'}, ...
    'idivide(9 * a, 2 * b + 1, "floor")', 'idivide(9 * a, 2 * b + 1, "ceil")', 'idivide(a, b, "round")', 'idivide(abs(9 * a), abs(b) + 1)');
add(pairs, {'count double', 'count double'; 'tied int8', 'tied int8'; 'count single', 'tied double'; 'uint16', 'uint16'}, ...
    'gcd(a, b)', 'lcm(a, b)', 'gcd(a, b, 6)');
add(each, {'count double'; 'count single'}, 'factorial(a)', 'isprime(a)', 'isprime(a * 1001 + 2)');
add({[1 1], [1 1]}, {'count double', 'count double'; 'count int32', 'count int32'}, 'nchoosek(a + b, b)');
add(pairs, {'count double', 'count double'; 'uint16', 'uint16'; 'int8', 'int8'; 'uint64', 'count double'; 'logical', 'logical'; 'count single', 'count double'}, ...
    'bitand(a, b)', 'bitor(a, b)', 'bitxor(a, b)');
add(pairs, {'count double', 'tied double'; 'uint16', 'tied double'; 'int8', 'tied double'; 'uint64', 'tied int8'; 'count single', 'tied double'}, ...
    'bitshift(a, b)', 'bitshift(a, 10 * b)', 'bitshift(a, 17 * abs(b))', 'bitget(a, abs(b) + 1)', 'bitcmp(a)');
add(pairs(1:3, :), {'count double', 'tied double'; 'uint16', 'tied double'}, 'bitset(a, abs(b) + 1)', 'bitset(a, abs(b) + 1, 0)');

% Sizes, classes and constructors.
add(any_shape, classes, call('(a)', ['size numel ndims length rows columns isempty isscalar isvector isrow iscolumn ismatrix ' ...
    'issquare isnumeric isfloat isinteger islogical isbool isreal iscomplex ischar']){:}, ...
    'size(a, 2)', 'size(a, [3 1])', 'size(a) => 2', 'size(a) => 3', 'size_equal(a, a(:))', 'isequal(a, a)', 'isequal(a, a(:))', ...
    'isequaln(a, a, a)', 'isequal(a, round(a))');
add(any_shape, floats, 'zeros(size(a), "like", a)', 'ones(2, 3, "like", a)', 'a + NaN(size(a))', 'a + Inf(size(a), "single")', ...
    'a > 0 | true(size(a))', 'a > 0 | false(size(a))', 'a * pi + e', 'a * eps("single")', 'a + realmin / realmax * flintmax', 'a * i + j');
add(each, {'int8'; 'uint64'}, 'a == intmax(a)', 'a == intmin(a)');
add({[1 1], [1 1]}, {'count double', 'count double'}, 'eye(a)', 'eye(a, b, "int8")', 'zeros(a - 9, b)', 'ones(a, 1, b, "single")');
add({[1 1], [1 1], [1 1]}, {'double', 'double', 'count double'; 'single', 'complex double', 'count double'}, ...
    'linspace(a, b)', 'linspace(a, b, c)', 'linspace(a, b, 1)', 'logspace(a, real(b), c)');

% Reductions and scans.
for name = strsplit('sum prod sumsq any cumsum cumprod')
    add(any_shape, classes, [name{1} '(a)'], [name{1} '(a, 1)'], [name{1} '(a, 2)'], [name{1} '(a, 3)']);
end
add(any_shape, classes, 'mean(a, 1)', 'mean(a, 2)', 'mean(a, 3)', 'all(a)', 'all(a, 1)');
% Octave 7 picks the dimension of mean by another rule for 0xN, and takes NaN as false in all along rows.
add([filled; {[0 0]; [1 0]}], classes, 'mean(a)');
add(any_shape, {'tied double'; 'logical'; 'complex single'}, 'all(a, 2)', 'all(a, 3)');
add(any_shape, classes, 'nnz(a)', 'nonzeros(a)', 'sum(a, "double")', 'diff(a)', 'diff(a, 1, 2)', 'diff(a, 2, 1)', 'diff(a, 2)');
add(any_shape, classes, 'max(a)', 'min(a)', 'max(a) => 2', 'min(a, [], 2)', 'min(a, [], 2) => 2', 'max(a, [], 3)');
add(any_shape, reals, 'cummax(a)', 'cummin(a, 2)', 'cummax(a, 2) => 2', 'cummin(a) => 2');
add(any_shape, smooth, 'var(a)', 'std(a)', 'var(a, 1)', 'std(a, 0, 2)', 'var(a, [], 3)');
add(filled, [floats; {'tied double'; 'tied int8'; 'logical'}], 'median(a)', 'median(a, 2)', 'median(a, 3)');
add(filled, {'tied double'; 'tied single'; 'tied int8'; 'logical'}, 'mode(a)', 'mode(a, 2)', 'mode(a) => 2');
add(filled, smooth, 'trapz(a)', 'trapz(real(a) .^ 2, a)', 'trapz(0.5, a, 2)', 'cumtrapz(a)', 'cumtrapz(real(a) .^ 2, a, 2)', 'dot(a, a + 1)', 'dot(a, 2 * a, 2)');
add(matrices(2:6), smooth, 'gradient(a)', 'gradient(a, 0.5)');
add(matrices(4:6), smooth, 'gradient(a) => 2', 'gradient(a, 2, 3) => 2');

add(filled, smooth, 'vecnorm(a)', 'vecnorm(a, 1, 2)', 'vecnorm(a, 3)', 'vecnorm(a, Inf)');
add({[1 1], [1 1]}, mixed, 'max([a, b, 1])', 'min([a; b])', 'sum([a, b, 2])', 'prod([a, b])', 'mod([a, b], 3)', 'floor([a; b])', 'max([a, b], 0)');

% Sorting and searching.
add(vectors, {'odd double'; 'tied int8'}, 'issorted(a)', 'issorted(sort(a))');
long = [any_shape; {[70 1]; [2 40]}];
add(long, classes, 'sort(a)', 'sort(a) => 2', 'sort(a, "descend") => 2', 'sort(a, 2, "descend")');
add(any_shape, {'tied double'; 'logical'; 'odd single'; 'tied int8'}, 'find(a)', 'find(a > 2)', 'find(a > 2, 1)', 'find(a, 1, "last")', ...
    'find(a, 3)', 'find(a, 2, "last")', 'find(a) => 2', 'find(a) => 3');
add(long, {'tied double'; 'odd double'; 'tied int8'; 'logical'}, 'unique(a)', 'unique(a) => 2', 'unique(a) => 3', 'unique(a, "last") => 2', 'unique(a, "stable")');
add(matrices, {'tied double'; 'tied int8'; 'odd single'}, 'sortrows(a)', 'sortrows(a) => 2', 'sortrows(a, -1)');
add([broadcast; {[1 1], [50 1]; [4 1], [0 0]}], {'tied double', 'tied double'; 'odd double', 'odd double'; 'tied int8', 'tied double'}, ...
    'ismember(a, b)', 'ismember(a, b) => 2', 'lookup(sort(b(:)), a)');
add(filled, {'tied double'; 'odd double'; 'single'}, 'histc(a, -2:2)', 'histc(a, [-1 0.5], 2)', 'histc(a, -2:2) => 2');
add({[9 1], [9 1]; [9 1], [1 1]; [9 2], [9 1]}, {'count double', 'double'; 'count double', 'single'}, 'accumarray(a + 1, b)', ...
    'accumarray(a + 1, b, [21 21])', 'accumarray(a + 1, abs(b), [], @max)', 'accumarray(a + 1, b, [], [], 7)');

% Rearranging.
add(any_shape, {'double'; 'int8'; 'logical'; 'complex single'}, 'reshape(a, 1, [])', 'reshape(a, [numel(a) 1])', 'vec(a)', ...
    'permute(a, [3 1 2])', 'ipermute(a, [3 1 2])', 'squeeze(a)', 'repmat(a, 2)', 'repmat(a, 1, 3)', 'repmat(a, [2 0 2])', 'repelem(a, 2, 3)', ...
    'flip(a)', 'flip(a, 3)', 'fliplr(a)', 'flipud(a)', 'rot90(a)', 'rot90(a, 2)', 'rot90(a, -1)', 'circshift(a, 2)', ...
    'circshift(a, -9, 2)', 'circshift(a, [1 -2])');
add(filled, {'double'}, 'fftshift(a)', 'ifftshift(a)', 'fftshift(a, 2)');
add({[1 4], [3 1]; [1 1], [1 2]}, {'double', 'single'; 'int8', 'double'}, 'meshgrid(a, b)', 'meshgrid(a, b) => 2', 'meshgrid(a) => 3', ...
    'ndgrid(a, b)', 'ndgrid(a, b, a) => 3', 'ndgrid(a) => 2', 'repelem(a, 2)');
add(any_shape, {'count double'}, 'ind2sub([3 4 2], a + 1) => 2', 'ind2sub([3 4 2], a + 1) => 3', 'sub2ind([21 22], a + 1, 21 - a)');

% Matrices.
add(matrices, {'double'; 'int8'; 'logical'; 'complex single'}, 'diag(a)', 'diag(a, 1)', 'diag(a, -2)', 'triu(a)', 'tril(a, -1)', 'triu(a, 2)');
add(matrices, smooth, 'norm(a, 1)', 'norm(a, Inf)');
add(matrices, [smooth; {'odd double'}], 'norm(a)', 'norm(a(:), 1)', 'norm(a(:), Inf)', 'norm(a, "fro")', 'norm(a(:), 3)', 'kron(a, [1 2; 3 4])');
add(vectors, {'double'}, 'norm(a * 1e200)', 'norm(a * 1e-200)', 'norm(0 * a)');
products = {'double', 'double'; 'single', 'double'; 'complex double', 'double'; 'double', 'complex single'};
add({[3 4], [4 2]; [1 5], [5 1]; [3 1], [1 3]; [2 0], [0 3]; [1 1], [2 2]}, products, 'a * b', 'mtimes(a, b)');
add({[3 3], [3 2]; [6 3], [6 1]; [2 4], [2 2]; [1 1], [1 3]}, products, 'a \ b', 'b.'' / a.''');
add(squares, smooth, 'inv(a)', 'det(a)', 'trace(a)', 'a ^ 2', 'a ^ 5', 'a ^ 0', 'a ^ -2', 'chol(a'' * a + eye(rows(a)))', ...
    'chol(a * a'' + eye(rows(a)), "lower")', 'chol(a + a'' + 4 * eye(rows(a))) => 2');
add(matrices, smooth, 'svd(a)');
add({[1 3], [1 3]; [3 1], [3 1]; [3 4], [3 4]; [2 3], [2 3]}, products, 'cross(a, b)');

% Factorisations, in forms that do not depend on the signs of vectors, and Fourier transforms.
rectangles = [matrices; {[0 3]; [3 0]}];
numbers = [smooth; {'complex single'}];
add({[20 30], [30 10]; [20 30], [30 1]; [1 30], [30 20]}, products, 'a * b', 'b'' * a''', 'a'' * a');
add({[12 12], [12 3]; [20 9], [20 1]; [9 20], [9 2]; [0 3], [0 2]; [3 3], [3 0]}, products, 'a \ b', ...
    'triu(a + 9 * eye(size(a))) \ b');
add(rectangles, [numbers; {'odd double'}], 'lu(a)', 'lu(a) => 2', 'lu(a) => 3', 'lu(a, "vector") => 3');
add(rectangles, numbers, 'qr(a)', 'qr(a) => 2', 'qr(a, 0) => 2', 'svd(a) => 2', 'svd(a, 0) => 2', 'svd(a, "econ") => 2', ...
    'pinv(a)', 'pinv(a, 1)', 'rank(a)', 'rank(a, 1)', 'rank([a, 2 * a; a, 2 * a])');
add([squares; {[0 0]}], numbers, 'eig(a + a'')', 'eig(a + a'') => 2', 'eig(a'' * a, "matrix")', 'sort(abs(eig(a)))', 'rcond(a)');
add(squares(2:end), numbers, 'inv(a) => 2', 'det(a) => 2');
add({[90 70]}, {'double'; 'complex double'}, 'lu(a)', 'qr(a)', 'svd(a) => 2');
add(any_shape, [numbers; {'int8'; 'logical'}], call('(a)', 'fft ifft fft2 ifft2'){:}, 'fft(a, 5)', 'ifft(a, 2, 2)', ...
    'fft(a, [], 2)', 'fft(a, 0)', 'fft(a, 1)', 'fft2(a, 3, 67)', 'ifft2(a, 2)');
add(filled, [numbers; {'int8'}], 'fftn(a)', 'ifftn(a)', 'fftn(a, size(a) + 1)');

% Interpolation and filtering.
add({[6 1], [6 1], [4 3]; [1 6], [1 6], [1 1]; [5 1], [5 2], [7 1]}, {'rising double', 'double', 'double'; 'rising double', 'complex double', 'odd double'; 'rising single', 'double', 'double'}, ...
    'interp1(a, b, c)', 'interp1(a, b, c, "nearest")', 'interp1(a, b, c, "previous")', 'interp1(a, b, c, "next")', ...
    'interp1(a, b, c, "linear", "extrap")', 'interp1(a, b, c, "linear", -1)', 'interp1(b, c + 3)', 'interp1(-a, b, c)', 'interp1(a, b, a)');
add({[4 5], [3 2], [3 2]; [4 5], [1 3], [2 1]; [4 5], [1 1], [1 1]}, {'double', 'positive double', 'positive double'}, ...
    'interp2(a, b, c)', 'interp2(a, b, c, "nearest", 0)', 'interp2((1:columns(a)) .^ 2, 0:rows(a) - 1, a, b, c)');
add({[1 4], [3 2]; [1 1], [1 5]; [3 1], [1 1]; [0 0], [2 2]}, [products; {'double', 'odd double'}], 'polyval(a, b)');
for option = {'', ', "same"', ', "valid"'}
    add({[1 7], [1 3]; [6 1], [1 4]; [1 2], [5 1]; [1 1], [3 1]}, products, ['conv(a, b' option{1} ')']);
    add({[5 6], [2 3]; [2 2], [3 4]; [4 4], [1 1]; [0 3], [2 2]}, products, ['conv2(a, b' option{1} ')'], ['conv2([1 2 3], [1 -1], a' option{1} ')']);
    add({[4 3 4], [2 2 3]; [4 4], [2 1 2]}, products, ['convn(a, b' option{1} ')']);
end
add({[1 3], [9 1]; [1 1], [1 6]; [4 1], [5 3]; [1 4], [2 1]}, products, 'filter(a, 2, b)', 'filter(a, 2, b) => 2', 'filter(a, [2 0.5], b)', ...
    'filter(a, [2 0.5], b) => 2', 'filter(a, [1 0.5], b, [], 2)', 'filter([1 2 3], 1, b(:), [4; 5])', 'filter([1 2 3], [1 0.5], b(:), [4; 5])');

% Strings.
add({[1 1]}, {'double'}, 'a + strcmp("ab", "ab") + 2 * strcmp("ab", "aB") + 4 * strcmpi("ab", "aB") + 8 * strcmp("a", 97)', ...
    'a + strncmp("abc", "abd", 2) + 2 * strncmpi("abc", "A", 2)', 'a + strcmp("b", {"a", "b", 1})', 'a + ismember("b", {"a", "b"})', ...
    'a + upper("aZ{") + lower("aZ[")', 'a + iscellstr({"a", 1})', 'a + isequal({1, "a"}, {1, "a"}) + 2 * isequal(struct("x", 1), struct("x", 2))');
end
