% mexcuda's arguments, checked, as a struct. Its paths are absolute.
function options = mexcuda_options(words)
  words = cellfun(@(word) as_list(word), words, 'UniformOutput', false);
  words = [{}, words{:}];
  options = struct('verbose', false, 'goal', 'mex', 'dynamic', false, 'interleaved', false, ...
                   'debug_host', false, 'debug_device', false, 'output', '', 'outdir', '');
  for list = {'files', 'includes', 'macros', 'folders', 'libraries', 'NVCC_FLAGS', 'CXXFLAGS', 'CFLAGS', 'LDFLAGS'}
    options.(list{1}) = {};
  end

  while ~isempty(words)
    word = words{1};
    words(1) = [];
    switch word
      case '-v', options.verbose = true;
      case '-c', options.goal = 'object';
      case '-ptx', options.goal = 'ptx';
      case '-dynamic', options.dynamic = true;
      case {'-R2018a', '-R2017b'}, options.interleaved = strcmp(word, '-R2018a');
      case '-g', options.debug_host = true;
      case '-G', options.debug_device = true;
      case {'-largeArrayDims', '-O', '-silent'}
      case {'-output', '-outdir'}
        if isempty(words)
          refuse('%s needs a name after it', word);
        end
        options.(word(2:end)) = tilde_expand(words{1});
        words(1) = [];
      otherwise
        options = add_word(options, word);
    end
  end
  if isempty(options.files)
    refuse('name at least one source file');
  end
  options.outdir = absolute(options.outdir);
end

function list = as_list(word)
  if iscell(word)
    list = word(:)';
  else
    list = {word};
  end
  if ~all(cellfun(@(text) ischar(text) && isrow(text) && ~isempty(text) && all(text ~= 0), list))
    refuse('each argument must be a file name or an option, as text');
  end
end

function options = add_word(options, word)
  [name, value] = strtok(word, '=');
  rest = word(3:end);
  if ~isempty(value) && any(strcmp(name, {'NVCC_FLAGS', 'CXXFLAGS', 'CFLAGS', 'LDFLAGS'}))
    options.(name) = [options.(name), flags_in(name, value(2:end))];
  elseif word(1) ~= '-'
    options.files{end + 1} = input_file(word);
  elseif numel(word) < 2 || ~any(word(2) == 'ILlDU')
    refuse('there is no option %s; see help mexcuda, or pass it as NVCC_FLAGS=%s', word, word);
  elseif isempty(rest)
    refuse('%s needs its value right after it, with no space', word);
  elseif word(2) == 'I'
    options.includes{end + 1} = absolute(rest);
  elseif word(2) == 'L'
    options.folders{end + 1} = absolute(rest);
  elseif word(2) == 'l'
    options.libraries{end + 1} = rest;
  elseif any(ismember(rest, "\r\n"))
    refuse('a macro must fit on one line');
  else
    options.macros{end + 1} = word;
  end
end

% Words are parted by spaces outside quotes. Scripts write "$NAME ..." to keep the defaults, which always stay.
function flags = flags_in(name, text)
  if numel(text) > 1 && any(text(1) == '"''') && isequal(find(text == text(1)), [1, numel(text)])
    text = text(2:end - 1);
  end
  if any(ismember('"''', regexprep(text, '"[^"]*"|''[^'']*''', '')))
    refuse('a quote is not closed in %s', name);
  end
  flags = regexp(text, '(?:[^\s"'']|"[^"]*"|''[^'']*'')+', 'match');
  flags = regexprep(flags, '(["''])(.*?)\1', '$2');
  flags(strcmp(flags, ['$', name])) = [];
end

function file = input_file(word)
  file.path = absolute(word);
  [~, ~, extension] = fileparts(file.path);
  switch extension
    case '.cu', file.kind = 'cuda';
    case '.c', file.kind = 'c';
    case {'.cpp', '.cc', '.cxx'}, file.kind = 'c++';
    case {'.o', '.a', '.so'}, file.kind = 'built';
    otherwise
      refuse('%s is not a .cu, .c, .cpp, .cc, .cxx, .o, .a or .so file', word);
  end
  if ~isfile(file.path)
    refuse('there is no file %s', word);
  end
end

function path = absolute(path)
  path = tilde_expand(path);
  if isempty(path)
    path = pwd();
  elseif path(1) ~= '/'
    path = [pwd(), '/', path];
  end
end

function refuse(format, varargin)
  error('weft:invalid-argument', ['mexcuda: ', format], varargin{:});
end
