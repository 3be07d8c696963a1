% The manual and the help texts.

%!shared root
%! root = fileparts(fileparts(fileparts(fileparts(which('run_tests')))));

%!test  % the manual's list is the builtin table's
%! addpath(fullfile(root, 'bindings', 'octave'));
%! listed = regexp(fileread(fullfile(root, 'docs', 'octave.md')), '\| Family \| Functions \|\n(\|[^\n]*\n)*', 'match', 'once');
%! assert(strcmp(listed, function_list()), 'docs/octave.md should have this table:\n\n%s', function_list());

%!test  % each public function has help, and those that the package stands in for keep theirs
%! index = regexp(fileread(fullfile(root, 'bindings', 'octave', 'package', 'INDEX')), '(?<=\n )[^\n]*', 'match');
%! for name = [strsplit(strjoin(index)), {'zeros', 'randi', 'arrayfun'}]
%!   assert(~isempty(strfind(get_help_text(name{1}), name{1})), 'no help for %s', name{1});
%! end
