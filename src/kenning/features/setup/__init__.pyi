from .hook.answering import answer_hook as answer_hook
from .plan import FileEdit as FileEdit
from .projects import is_project as is_project, linked_tree as linked_tree
from .registering import Setup as Setup, init as init
