# Seasons: where the Holidays sit, and what each line of the scorepad pays.
# To change them, copy this file and pass its path as the `deck` option.
format: 1

# The rulebook's pictures are lost. Only New Year's months and Summer Vacation's season are from its text.
holidays:
  NY: {name: New Year's, between: [12, 1], season: winter}
  SB: {name: Spring Break, between: [3, 4], season: spring}
  SV: {name: Summer Vacation, between: [6, 7], season: summer}
  HM: {name: Harvest Moon, between: [9, 10], season: autumn}

# Points for each card, season or year that a line counts.
points:
  hand_wilds: -25
  hand_holidays: -10
  hand_months: -5
  hand_birthdays: 0
  hand_captured: 1
  area_months: 5
  area_holidays: 10
  area_wilds: 0
  area_birthdays: 0
  full_seasons: 10
  full_years: 30
  birthday_bonus: 2  # for each natural of the birthday month, for each Happy Birthday
  own_season: 2
  area_captured: 1
