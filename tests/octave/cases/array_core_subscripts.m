function out = array_core_subscripts(dev)
% The shapes that indexing, growth, deletion and brackets give in corner cases.
row = dev(1:4); column = row'; M = dev([1 2; 3 4]); s = dev(5); pages = reshape(row, 1, 1, 4);
out = {row(false), row([]), column(zeros(1, 0)), M(logical([1 0 1])), row(M > 1), s([1 1; 1 1]), s([1; 1]), ...
       pages([1; 2]), row(ones(1, 1, 2)), M(:, :, 1), M(:)', s(s > 9), [zeros(1, 0); row], [zeros(1, 0), M], ...
       [row > 2, int8(100) * 2], [single([]), s], cat(3, [], M, M), s:-2:0};
A = M; A(2:3) = []; out{end+1} = A;
A = M; A([1 4]) = []; out{end+1} = A;
A = M; A(:, :) = []; out{end+1} = A;
A = M; A(5, []) = 1; out{end+1} = A;
A = M; A(2, 1) = 2i; out{end+1} = A;
A = M; A(1, :, 3) = [7; 8]; out{end+1} = A;
A = dev([]); A(:, 2) = row; out{end+1} = A;
A = dev([]); A(2, :, :) = M; out{end+1} = A;
A = dev(zeros(0, 1)); A(2) = 1; out{end+1} = A;
A = column; A(6) = int8(3); out{end+1} = A;
A = pages; A(1, 3) = 9; out{end+1} = A;
A = row > 2; A(1) = single(0.5); out{end+1} = A;
end
