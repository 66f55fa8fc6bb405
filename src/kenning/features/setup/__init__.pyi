from .hook import answer_hook as answer_hook
from .plan import FileEdit as FileEdit
from .registering import Setup as Setup, init as init
