from .hook import answer_hook as answer_hook
from .plan import FileEdit as FileEdit
from .projects import is_project as is_project
from .registering import Setup as Setup, init as init
