function out = array_core_integers(dev)
% Rounding and saturation at the ends of the integer types, with 64-bit values that no double holds.
out = {};
doubles = [-3 0 0.25 0.5 2 1e6 NaN];
for name = {'int8', 'uint32', 'int64', 'uint64'}
    top = intmax(name{1});
    a = dev([intmin(name{1}); -top / 3; -5; 0; 1; 7; top / 5 + 1; top - 1; top]);
    b = a';
    c = a(2:end-2);  % Octave itself miscompares the ends of the range with doubles
    out = [out, {[a + b, a - b, a .* b, a ./ b, -a], [a + doubles, a - doubles, a .* doubles, a ./ doubles], ...
                 [c < doubles, c == double(c), double(c) <= c, c > int16(-5)], a .^ cast([0 1 2 3 21], name{1})}];
end
end
