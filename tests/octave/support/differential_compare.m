function differential_compare(test, actual, shape, expected, args, positions = ':')
% Raises an error unless a result of size SHAPE, of which ACTUAL has the elements at POSITIONS, is as expected.
% How close floating numbers must be is the expression's `match`:
%
%   exact   equal, with the same sign of zero
%   equal   equal
%   close   each within a few roundings of itself, so that zeros are exact
%   summed  within rounding of the typical result, since sums cancel
shape(end+1:4) = 1;
if ~strcmp(class(actual), class(expected))
    error('the class is %s, expected %s', class(actual), class(expected));
elseif ~isequal(shape, size(expected, 1:4))
    error('the size is %s, expected %s', mat2str(shape), mat2str(size(expected)));
end
finite = sort(abs(double(expected(isfinite(expected)))));
[actual, expected] = deal(actual(:), expected(positions)(:));
same = actual == expected | (isnan(actual) & isnan(expected));
if isfloat(expected) && strcmp(test.match, 'exact')
    same &= expected ~= 0 | 1 ./ real(actual) == 1 ./ real(expected) | iscomplex(expected) | iscomplex(actual);
elseif isfloat(expected) && ~strcmp(test.match, 'equal')
    unit = eps(class(expected));
    if test.rounds_as_arguments && any(cellfun('isclass', args, 'single')), unit = eps('single'); end
    magnitude = double(abs(expected));
    magnitude(~isfinite(magnitude)) = 1;
    if strcmp(test.match, 'close')
        tolerance = 32 * unit * magnitude + double(realmin(class(expected)));
    else
        % The upper median, since half of a matrix's elements may be zeros that Octave's own rounding has missed.
        typical = max([0; finite(floor(end / 2) + 1:min(end, floor(end / 2) + 1))(:)]);
        tolerance = min(2e-4, 5e4 * unit) * (magnitude + typical);
    end
    near = @(x, y) x == y | abs(double(x) - double(y)) <= tolerance;
    same |= near(real(actual), real(expected)) & near(imag(actual), imag(expected));
end
if test.keeps_na, same &= isna(actual) == isna(expected); end
k = find(~same, 1);
if ~isempty(k)
    error('checked element %d is %s, expected %s', k, mat2str(actual(k), 17), mat2str(expected(k), 17));
end
end
