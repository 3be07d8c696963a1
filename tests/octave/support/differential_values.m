function x = differential_values(kind, shape)
% Random values of a kind: a class, perhaps after one of the words below.
words = strsplit(kind);
name = words{end};
among = @(choices) reshape(choices(randi(numel(choices), shape)), shape);
x = 2 * randn(shape);
if any(strcmp(words{1}, {name, 'odd'})) && any(strfind(name, 'int'))
    % Over the whole range, and often at its ends.
    x = x / 3 * double(intmax(name));
    x(rand(shape) < 0.2) = 3;
end
switch words{1}
    case 'odd'
        chosen = rand(shape) < 0.4;
        x(chosen) = among([NaN Inf -Inf 0 -0 1 -1 0.5 -2.5])(chosen);
    case 'tied'
        x = among([-3:3, -0]);
    case 'count'
        x = among(0:20);
    case 'positive'
        x = 0.1 + 5 * rand(shape);
    case 'unit'
        x = 2 * rand(shape) - 1;
    case 'level'
        x = 1 + randn(shape) / 100;
    case 'rising'
        x = reshape(cumsum(0.2 + rand(prod(shape), 1)) - 2, shape);
    case 'wide'
        % Whole numbers on either side of where single and double stop holding them all.
        x = among(2 .^ [24 30 53]) + among(-2:2);
    case 'stamp'
        % Seconds since 1970, which single cannot tell apart, or for single hours.
        x = 1.7e9 + merge(strcmp(name, 'single'), 3600, 1) * among(0:0.25:12);
    case 'times'
        x = 1.7e9 + merge(strcmp(name, 'single'), 3600, 1) * reshape(cumsum(randi(3, prod(shape), 1)), shape);
    case 'complex'
        x = x + 1i * randn(shape);
end
if strcmp(name, 'logical')
    x = x > 0;
else
    x = cast(x, name);
end
if strcmp(name, 'int64') && strcmp(words{1}, 'wide')
    x += int64(among(0:1));
end
end
