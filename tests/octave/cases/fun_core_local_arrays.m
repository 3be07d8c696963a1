function out = fun_core_local_arrays(dev)
% Local arrays that are written in place: sorting, sieving, masks, slices, deletion and copies.
x = dev(3:14);
out = {arrayfun(@insertion_sort, x), arrayfun(@sieve, x), arrayfun(@blocks, x), arrayfun(@thinned, x), ...
       arrayfun(@through_calls, x)};
end

function y = insertion_sort(n)
v = sin((1:n) * n);
for i = 2:n
    j = i;
    while j > 1 && v(j-1) > v(j)
        v([j-1, j]) = v([j, j-1]);
        j--;
    end
end
y = v * (1:n)';
end

function count = sieve(n)
prime = true(1, 5 * n);
prime(1) = false;
for p = 2:floor(sqrt(5 * n))
    if ~prime(p), continue; end
    prime(p*p:p:end) = false;
end
count = sum(find(prime));
end

function y = blocks(n)
A = reshape(1:20, 4, 5);
B = A;
A(2:3, mod(n, 4) + (1:2)) = -n;
A(:, 2:end) = A(:, 1:end-1);
A(A > n) = 0;
A(end, :) = A(1, end:-1:1);
A(:, mod(n, 5) + 1) = [];
A(mod(n, 7) + 1, 2) = 9;
y = sum(A(:) .* (1:numel(A))') + B(n) + rows(A);
end

function y = thinned(n)
v = (1:n)';
v(2:3:end) = [];
v(v > 9) = v(v > 9) - 9;
v(end + 2) = 1;
y = (1:numel(v)) * v;
end

function y = through_calls(n)
h = zeros(1, 4);
for k = 1:n
    before = h;
    h = bump(h, mod(k^2, 4) + 1);
    h(1) += sum(h - before);
end
y = polyval(h, 3);
end

function h = bump(h, k)
if h(k) > 4, return; end
h(k) += 1;
end
