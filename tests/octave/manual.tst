% The manual and the help texts.

%!shared root
%! root = fileparts(fileparts(fileparts(fileparts(which('run_tests')))));

%!test  % the manual's list is the builtin table's
%! addpath(fullfile(root, 'bindings', 'octave'));
%! manual = fullfile(root, 'docs', 'octave.md');
%! [folder, cleanup] = temporary_folder();
%! copyfile(manual, folder);
%! update_manual(fullfile(folder, 'octave.md'));
%! assert(strcmp(fileread(fullfile(folder, 'octave.md')), fileread(manual)), ...
%!        'docs/octave.md is out of date: run ./dev generate');

%!test  % each public function has help, and those that the package stands in for keep theirs
%! index = regexp(fileread(fullfile(root, 'bindings', 'octave', 'package', 'INDEX')), '(?<=\n )[^\n]*', 'match');
%! for name = [strsplit(strjoin(index)), {'zeros', 'randi', 'arrayfun'}]
%!   assert(~isempty(strfind(get_help_text(name{1}), name{1})), 'no help for %s', name{1});
%! end
