from django import template

register = template.Library()


@register.filter
def percent(chance: float) -> str:
    """Never 0% or 100%, which no calibration can vouch for."""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
