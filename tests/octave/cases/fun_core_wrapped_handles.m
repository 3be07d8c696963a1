function out = fun_core_wrapped_handles(dev)
% A loop of known length may build a handle from its earlier self.
out = {arrayfun(@wrapped, dev(1:4))};
end

function y = wrapped(x)
f = @(x) x + 1;
for k = 1:5
    if mod(x + k, 3) > 0
        f = @(x) f(x) * k;
    end
end
y = f(x);
end
