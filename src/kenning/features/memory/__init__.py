"""What is learnt outside the repository: documents, captures, and a task's working memory."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
