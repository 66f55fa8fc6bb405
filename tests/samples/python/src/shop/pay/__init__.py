from .card import *
