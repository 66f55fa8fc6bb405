class Order:
    def grand_total(self):
        return 1

    def unsent(self):
        return 2


@register.filter(name="euros")
@stringfilter
def as_euros(cents):
    return cents / 100


@register.inclusion_tag("shop/forms.html")
def banner():
    return {}
