function derivation = random_source(grammar, kind, depth = 0)
% A random derivation of one kind of the grammar. The text of each rule stands between char(1), followed by its
% kind, and char(2), so that a part can be replaced by another of its kind.
is_statement = isupper(kind);
if any(kind == 'FBL')
    grows = true;
elseif is_statement
    grows = rand() < 1.2 - 0.15 * depth;
else
    grows = rand() < 0.85 - 0.22 * depth;
end
if grows
    choices = grammar.branches.(kind);
else
    choices = grammar.leaves.(kind);
end
rule = choices{ceil(rand() * end)};
if grows
    [holes, texts] = regexp(strrep(rule, '#', char('0' + min(depth, 9))), '<\w>', 'match', 'split');
    for k = 1:numel(holes)
        inner = holes{k}(2);
        % An expression starts afresh, though less so the deeper its statement lies.
        texts{k} = [texts{k}, random_source(grammar, inner, merge(is_statement && islower(inner), depth / 4, depth + 1))];
    end
    rule = [texts{:}];
end
derivation = ["\1", kind, rule, "\2"];
end
