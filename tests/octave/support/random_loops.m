% random_loops(COUNT)
% random_loops(COUNT, FIRST_SEED)
%
% Runs COUNT seeded random functions with loops, in the interpreter and under weft.compile, and compares their
% results bit for bit, with their printed text, errors and use of random numbers. Their turns may be independent, or
% depend on each other through subscripts that lie in the data, so each runs on lists with and without repeats.
function random_loops(count, first_seed)
  if nargin < 2
    first_seed = 1;
    count = merge(full_run(), 20 * count, count);
  end
  compiled = 0;
  for seed = first_seed:first_seed + count - 1
    rand('state', seed);
    name = sprintf('random_loop_%d', seed);
    source = sprintf(['function out = %s(a, b, m, p, n)\n' ...
                      'out = {}; s = 0; t = 1; top = -Inf; list = []; text = ''''; r = struct(''x'', 0, ''v'', [1 2]);\n' ...
                      '%s\nout = {a, b, m, s, t, top, list, text, r%s};\nend'], ...
                     name, strjoin(arrayfun(@(k) {outer_loop()}, 1:up_to(2)), "\n"), pick({'', '', ', i'}));
    eval(source);
    n = 150 + up_to(100);
    launches = count_of('launches');
    for p = {randperm(n), ceil(n * rand(1, n))}
      args = {rand(1, n), round(8 * rand(1, n)), rand(5, n), p{1}, n};
      expected = outcome(str2func(name), args, seed);
      actual = outcome(weft.compile(name), args, seed);
      assert(is_identical(actual, expected), 'seed %d:\n%s', seed, source);
    end
    compiled += count_of('launches') > launches;
    clear(name);
  end
  assert(compiled >= 0.8 * count, 'only %d of %d functions were compiled', compiled, count);
end

function result = outcome(f, args, seed)
  rand('state', seed);
  randn('state', seed);
  out = [];
  printed = evalc('try, out = f(args{:}); catch problem, out = {problem.identifier, problem.message}; end');
  result = {out, printed, rand(), randn()};
end

function same = is_identical(a, b)
  same = strcmp(class(a), class(b)) && size_equal(a, b) && iscomplex(a) == iscomplex(b);
  if same && isstruct(a)
    same = isequal(fieldnames(a), fieldnames(b)) && is_identical(struct2cell(a), struct2cell(b));
  elseif same && iscell(a)
    same = all(cellfun(@is_identical, a, b));
  elseif same
    same = isequaln(a, b);
  end
end

function text = outer_loop()
  is_independent = rand() < 0.45;
  body = sprintf('x = %s;\n%s', expression(2, is_independent, 'b(i)'), block(up_to(3), 2, is_independent));
  if is_independent
    if rand() < 0.25
      body = sprintf('for j = 1:5\nm(j, i) = %s + j;\n%s\nend', pick({'m(j, i) * a(i)', 'b(p(i))', 'm(1, i)', 'm(j, p(i))'}), ...
                     pick({'', 's = s + m(j, i);', 'top = max(top, m(j, i));', 'if j > b(i), list = [list, i * j]; end'}));
    end
    % A parfor may reorder a sum that has several terms in a turn.
    keyword = merge(isempty(strfind(body, 's = s')), pick({'for', 'parfor'}), 'for');
    text = sprintf('%s i = %s\n%s\nend', keyword, pick({'1:n', '2:n - 1', 'n:-1:1', '2:2:n'}), body);
  else
    text = sprintf(pick({'for i = 2:n - 1\n%s\nend', 'for i = p\n%s\nend', 'for i = n:-1:1\n%s\nend', ...
                         'i = 1;\nwhile i < n - 1\ni = i + 1;\n%s\nend', 'i = 1;\ndo\ni++;\n%s\nuntil i >= n - 1', ...
                         'for pass = 1:3\nfor i = 2:n - 1\n%s\nend\nend', ...
                         'for h = 0.2:0.1:n / 10 - 0.1\ni = round(10 * h); t = h;\n%s\nend'}), body);
  end
end

function text = block(count, depth, is_independent)
  text = strjoin(arrayfun(@(k) {statement(depth, is_independent)}, 1:count), "\n");
end

function text = statement(depth, is_independent)
  value = @() expression(2, is_independent, 'x');
  if depth > 0 && rand() < 0.3
    inner = @() block(up_to(2), depth - 1, is_independent);
    text = pick({sprintf('if %s > %s\n%s\nend', value(), value(), inner()), ...
                 sprintf('if b(i) < 3\n%s\nelse\n%s\nend', inner(), inner()), ...
                 sprintf('for k%d = 1:b(p(i)) / 3\n%s\nend', depth, inner()), ...
                 sprintf('switch b(i)\ncase {1, 2}\n%s\ncase 5\n%s\nend', inner(), inner())});
    return
  end
  forms = {'a(i) = %s;', 'a(i) += %s;', 'x = %s;', 'm(:, i) = m(:, i) / 2 + %s;', 'm(2, i) = %s;', 's = s + %s;', ...
           'top = max(top, %s);', 'list = [list, %s];', 'if %s > 0.7, continue; end', 'a(p(i)) = %s;'};
  others = {'t = t / 2 + %s;', 'list(end + 1) = %s;', 'm(:, p(i)) = m(:, i) - %s;', 'r.x = r.x / 2 + %s;', ...
            'r.v = [r.v(2), %s];', 'if i == 77, r.late = %s; end', 'text = [text, char(97 + (%s > 0.5))];', ...
            'if mod(i, 60) == 0, printf(''%%.17g\\n'', %s); end', 'if i == 90, x = %s, end', ...
            'if i > 120 && %s > 0.5, break; end', 'if i == 140 && %s > 0.5, out = {a, s, i}; return; end', ...
            'if i == 130 && %s > 0.9, error(''own:id'', ''at %%d'', i); end', 'if i == 99, t = single(%s); end', ...
            'if i == 110, a(n + 3) = %s; end', 'x = x + rand() * %s;', 'a(ceil(n * rand())) = rand() * %s;', 't = randn() + %s;', ...
            'if ~isempty(list) && %s > 0.5, list(end) = []; end', 'if i == 100, s = s + numel(num2str(%s)); end', ...
            'try, s = s + a(i + 100) + %s; catch, t = t + 1; end'};
  text = sprintf(pick(merge(is_independent || rand() < 0.4, forms, others)), value());
end

function text = expression(depth, is_independent, temporary)
  if depth == 0 || rand() < 0.3
    leaves = {'a(i)', 'b(i)', 'b(p(i))', 'm(3, i)', 'sum(m(:, i))', 'i / n', '0.25', temporary};
    others = {'a(p(i))', 'a(max(i - 1, 1))', 'm(1, p(i))', 't', 'r.x', 'numel(list) / n', 'a(end)'};
    text = pick(merge(rand() < merge(is_independent, 0.95, 0.6), leaves, others));
  else
    form = pick({'(%s + %s) / 2', '(%s - %s)', '(%s * 0.5)', 'min(%s, %s)', 'abs(%s)', 'mod(%s, 1)'});
    operands = arrayfun(@(k) {expression(depth - 1, is_independent, temporary)}, strfind(form, '%s'));
    text = sprintf(form, operands{:});
  end
end
