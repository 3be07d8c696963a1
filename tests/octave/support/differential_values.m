function x = differential_values(kind, shape)
% Random values of a kind: a class, perhaps after one of the words below.
words = strsplit(kind);
name = words{end};
x = 2 * randn(shape);
if numel(words) == 1 && any(strfind(name, 'int'))
    % Over the whole range, and often at its ends.
    x = x / 3 * double(intmax(name));
    x(rand(shape) < 0.2) = 3;
end
switch words{1}
    case 'odd'
        special = [NaN Inf -Inf 0 1 -1 0.5 -2.5];
        chosen = rand(shape) < 0.4;
        x(chosen) = special(randi(numel(special), nnz(chosen), 1));
    case 'tied'
        x = floor(7 * rand(shape)) - 3;
    case 'count'
        x = floor(21 * rand(shape));
    case 'positive'
        x = 0.1 + 5 * rand(shape);
    case 'unit'
        x = 2 * rand(shape) - 1;
    case 'rising'
        x = cumsum(0.2 + rand(shape)) - 2;
    case 'complex'
        x = x + 1i * randn(shape);
    case 'logical'
        x = x > 0;
end
x = cast(x, name);
end
