% TEXT = function_list()
%
% The manual's table of functions, in Markdown, from Weft's builtin table.
function text = function_list()
  table = __weft__('builtins');
  text = "| Family | Functions |\n|---|---|\n";
  for family = unique({table.family})
    names = {table(strcmp({table.family}, family{1})).name};
    text = [text, sprintf("| %s | `%s` |\n", family{1}, strjoin(names, '` `'))];
  end
end
