% random_steps(COUNT)
%
% Runs COUNT seeded random loops on host arrays and on gpuArrays, and compares every variable bit for bit. Their
% statements update slices from slices of the same arrays, which may coincide with them, overlap them or lie apart.
% Between those they keep copies, slices and right-hand sides in other variables, which must not change afterwards.
function random_steps(count)
  if full_run()
    count = 20 * count;
  end
  for seed = 1:count
    rand('state', seed);
    shape = pick({[5 4], [9 7], [17 1], [1 12], [72 60]});
    body = strjoin(arrayfun(@(k) {statement(shape)}, 1:2 + up_to(5)), "\n");
    start = {rand(shape), rand(shape)};
    expected = run_loop(body, start, @(x) x);
    actual = run_loop(body, start, @gpuArray);
    assert(isequaln(actual, expected), 'seed %d, on %d x %d:\n%s', seed, shape, body);
  end
end

function results = run_loop(body, start, dev)
  a = dev(start{1});
  b = dev(start{2});
  [m, n] = size(a);
  [copy, part, side] = deal(dev(0));
  [across, down, tail] = deal(dev([]));
  kept = {};
  eval(sprintf('for t = 1:7\n%s\nend', body));
  results = cellfun(@gather, [{a, b, copy, part, side, across, down, tail}, kept], 'UniformOutput', false);
end

function text = statement(shape)
  name = pick({'a', 'b'});
  counts = [some_of(shape(1)), some_of(shape(2))];
  if rand() < 0.2
    shape = prod(shape);
    counts = some_of(shape);
  end
  place = subscripts(shape, counts);
  target = [name place];
  value = expression(place, shape, counts, 2);
  texts = {sprintf('%s = %s;', target, value)
           sprintf('%s = %s * 0.5 + %s;', target, target, value)
           sprintf('%s -= %s / 4;', target, value)
           sprintf('side = %s * 0.5 - %s; %s = side;', target, value, target)
           sprintf('part = %s; %s = part * 0.25 + %s;', target, target, value)
           sprintf('side = %s = %s + 1;', target, target)
           sprintf('kept{end + 1} = %s; %s = t;', value, target)
           sprintf('copy = %s; %s = copy%s + 1;', name, target, subscripts(shape, counts))
           sprintf('copy = %s(:); %s = t;', name, target)
           sprintf('%s = (a - b) * 0.5 + circshift(%s, 1) / 4;', name, name)
           sprintf('mask = a > b; %s(mask) = a(mask) - b(mask) / 2;', name)
           sprintf('%s(b > 0.5) = t / 8; side = max(%s(:));', name, name)
           sprintf('across = [across, %s(:, end)]; kept{end + 1} = across; across(1, end) = -t;', name)
           sprintf('down = [down; %s(1, :) + t]; part = down(end, :); side = down(1);', name)
           sprintf('copy = tail; tail(end + 1) = %s(t); tail(1) = tail(end) + 1;', name)
           sprintf('tail = [tail, t]; part = [tail, -1]; side = [tail, -2];')};
  text = texts{pick({up_to(6), up_to(numel(texts))})};
end

function text = expression(place, shape, counts, depth)
  if depth == 0 || rand() < 0.3
    text = [pick({'a', 'b'}), pick({place, subscripts(shape, counts)})];
    if numel(shape) == 1
      % A list decides the direction of a matrix's elements, but not of a vector's.
      text = sprintf('reshape(%s, size(a%s))', text, place);
    end
  else
    form = pick({'(%s + %s) / 2', '(%s - t / 16)', '(%s .* %s)', 'flip(%s, 1)', '(%s - max(%s, [], 1))'});
    operands = arrayfun(@(k) {expression(place, shape, counts, depth - 1)}, strfind(form, '%s'));
    text = sprintf(form, operands{:});
  end
end

function count = some_of(extent)
  count = max(pick({1, 1, extent, extent, extent - 1, floor(extent / 2), up_to(extent)}), 1);
end

function text = subscripts(shape, counts)
  text = sprintf('(%s)', strjoin(arrayfun(@(n, k) {subscript(n, k)}, shape, counts), ', '));
end

% COUNT positions along an axis. Most move from turn to turn.
function text = subscript(extent, count)
  step = pick({1, 1, 1, 2});
  step = merge((count - 1) * step < extent, step, 1);
  reach = (count - 1) * step;
  first = pick({sprintf('%d', up_to(extent - reach)), sprintf('1 + mod(t + %d, %d)', up_to(3), extent - reach)});
  span = sprintf('%s:%d:%s + %d', first, step, first, reach);
  listed = sprintf('[%s]', sprintf('%d ', randperm(extent, count)));
  repeating = sprintf('[%s]', sprintf('%d ', ceil(extent * rand(1, count))));
  masked = sprintf('ismember(1:%d, %s)', extent, listed);
  text = pick({span, span, span, span, span, span, sprintf('%s + %d:-%d:%s', first, reach, step, first), ...
               listed, repeating, masked, ['dev(' repeating ')']});
  if count == extent && rand() < 0.5
    text = pick({':', '1:end'});
  end
end
