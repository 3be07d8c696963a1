function out = fun_core_calls(dev)
% varargout, ignored outputs, option lists, closures, handles chosen by the data, and known recursion.
x = dev(linspace(-2, 2, 9));
fs = {@sin, @(v) v^2, @halve};
out = {arrayfun(@outputs, x), arrayfun(@(v) options(v, 'scale', 3, 'shift', v), x), arrayfun(@closures, x), ...
       arrayfun(@(v) fs{mod(round(2 * v), 3) + 1}(v), x), arrayfun(@(v) horner(v, [1 2 3 4]), x), ...
       arrayfun(@chosen, x), arrayfun(@(v) sum(cell2mat(arrayfun(@(k) [k v], 1:3, 'UniformOutput', false))), x)};
end

function y = halve(v)
y = v / 2;
end

function y = outputs(v)
[a, ~, c] = powers(v);
parts = cell(1, 2);
[parts{:}] = powers(v + 1);
y = a + c + parts{2} + powers(3) + nargin;
end

function varargout = powers(v)
for k = 1:max(nargout, 1)
    varargout{k} = v^k + 10 * isargout(2);
end
end

function y = options(v, varargin)
scale = 1; shift = 0;
k = 1;
while k < numel(varargin)
    switch varargin{k}
        case 'scale', scale = varargin{k + 1};
        case 'shift', shift = varargin{k + 1};
        otherwise, error('unknown option %s', varargin{k});
    end
    k += 2;
end
y = scale * v + shift;
end

function y = closures(v)
compose = @(f, g) @(t) f(g(t));
adder = @(a) @(t) t + a;
f = compose(compose(adder(v), @cos), adder(1));
y = 0;
for k = 1:3
    g = @(t) k * f(t);
    y = y + g(y);
end
end

function y = horner(v, c)
if isempty(c)
    y = 0;
    return
end
y = c(end) + v * horner(v, c(1:end-1));
end

function y = chosen(v)
if v < 0, f = @abs; elseif v < 1, f = @(t) t + v; else, f = @halve; end
y = f(3 * v) + feval(f, 1);
end
