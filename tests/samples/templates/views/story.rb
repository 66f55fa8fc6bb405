class Story
  def self.recent; end
  def headline; end
  def hidden; end
end

module StoriesHelper
  def time_ago(time); end
end
